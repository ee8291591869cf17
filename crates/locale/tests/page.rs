//! The page's catalog is checked here, because the page itself builds only for a browser.

use std::{fs, path::Path};

use tala_locale::{Catalog, Language};

#[test]
fn the_page_has_every_string_in_both_languages() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let [english, filipino] = Language::ALL.map(|language| {
        let files = fs::read_dir(root.join("www/locales").join(language.code()).join("page")).unwrap();
        String::from_iter(files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap())).leak()
    });
    assert_eq!(Catalog::new(english, filipino).problems(&root.join("src")).unwrap(), [""; 0]);
}
