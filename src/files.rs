//! The files that were picked or dropped, each with its path from the folder that was brought.

use futures::future::try_join_all;
use js_sys::{Array, Function, Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransfer, File, FileList, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry};

#[derive(Clone, Default)]
pub struct Files {
    pub names: Array,
    pub files: Array,
}

impl Files {
    pub fn picked(list: &FileList) -> Self {
        let picked = Self::default();
        for file in (0..list.length()).filter_map(|index| list.get(index)) {
            let path = Reflect::get(&file, &"webkitRelativePath".into()).ok().and_then(|path| path.as_string());
            picked.push(&path.filter(|path| !path.is_empty()).unwrap_or_else(|| file.name()), &file);
        }
        picked
    }

    /// A drop's items can be reached only during its event, so they are taken before the future starts.
    pub fn dropped(transfer: &DataTransfer) -> impl Future<Output = Result<Self, JsValue>> + use<> {
        let (dropped, items, mut folders) = (Self::default(), transfer.items(), Vec::new());
        for item in (0..items.length()).filter_map(|index| items.get(index)) {
            match (item.webkit_get_as_entry(), item.get_as_file()) {
                (Ok(Some(entry)), _) if entry.is_directory() => folders.push(entry),
                (_, Ok(Some(file))) => dropped.push(&file.name(), &file),
                _ => {}
            }
        }
        async move {
            while let Some(folder) = folders.pop() {
                let (inner, files): (Vec<_>, Vec<_>) = list(folder).await?.into_iter().partition(|e| e.is_directory());
                folders.extend(inner);
                let opened = files.iter().map(|entry| {
                    let entry: &FileSystemFileEntry = entry.unchecked_ref();
                    promised(|done, failed| entry.file_with_callback_and_callback(done, failed))
                });
                for (entry, file) in files.iter().zip(try_join_all(opened).await?) {
                    dropped.push(entry.full_path().trim_start_matches('/'), file.unchecked_ref());
                }
            }
            Ok(dropped)
        }
    }

    fn push(&self, name: &str, file: &File) {
        self.names.push(&name.into());
        self.files.push(file);
    }
}

/// A reader gives a folder's entries a hundred at a time.
async fn list(folder: FileSystemEntry) -> Result<Vec<FileSystemEntry>, JsValue> {
    let reader = folder.unchecked_into::<FileSystemDirectoryEntry>().create_reader();
    let mut entries = Vec::new();
    loop {
        let some = promised(|done, failed| {
            if let Err(thrown) = reader.read_entries_with_callback_and_callback(done, failed) {
                let _ = failed.call1(&JsValue::NULL, &thrown);
            }
        });
        let some = Array::from(&some.await?);
        if some.length() == 0 {
            return Ok(entries);
        }
        entries.extend(some.iter().map(JsCast::unchecked_into));
    }
}

fn promised(mut start: impl FnMut(&Function, &Function)) -> JsFuture {
    Promise::new(&mut |done, failed| start(&done, &failed)).into()
}
