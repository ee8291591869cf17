//! What the page asks of the browser.

use chrono::NaiveDate;
use js_sys::{Array, Date, Intl, Object, Promise, Reflect, Uint8Array};
use leptos::prelude::{document, window};
use tala_pool::{Engine, Error};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, Element, HtmlElement, Url, UrlSearchParams};

#[wasm_bindgen]
extern "C" {
    /// From `www/hosted.js`, or in tala.html from `www/single-file.js`.
    #[wasm_bindgen(js_name = talaUrl)]
    fn engine_url(file: &str) -> String;
    #[wasm_bindgen(catch, js_namespace = Intl, js_name = supportedValuesOf)]
    fn supported_values_of(kind: &str) -> Result<Vec<String>, JsValue>;
    #[wasm_bindgen(catch, js_namespace = history, js_name = pushState)]
    pub fn push_history(state: u32, unused: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, js_namespace = history, js_name = replaceState)]
    pub fn replace_history(state: u32, unused: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, js_namespace = ["navigator", "clipboard"], js_name = writeText)]
    pub async fn copy(text: &str) -> Result<JsValue, JsValue>;
}

/// Where the workers and the model are. Nothing else in the page knows.
pub fn engine() -> Engine {
    Engine::new(engine_url)
}

/// One of the engine's files.
pub async fn text_file(file: &str) -> Result<String, Error> {
    let bytes = Uint8Array::new(&engine().file(file).await?).to_vec();
    Ok(String::from_utf8_lossy(&bytes).into())
}

/// Hands `content`, which is a string or bytes, to the browser as a file of the MIME type `kind`.
pub fn download(name: &str, kind: &str, content: &JsValue) -> Result<(), Error> {
    let start = || -> Result<(), JsValue> {
        let blob = Blob::new_with_u8_array_sequence(&Array::of1(content))?;
        let url =
            Url::create_object_url_with_blob(&blob.slice_with_i32_and_i32_and_content_type(0, i32::MAX, kind)?)?;
        let link: HtmlElement = document().create_element("a")?.unchecked_into();
        link.set_attribute("href", &url)?;
        link.set_attribute("download", name)?;
        link.click();
        // Some browsers open the address only after the click has returned.
        wasm_bindgen_futures::spawn_local(async move {
            sleep(1_000).await;
            let _ = Url::revoke_object_url(&url);
        });
        Ok(())
    };
    start().map_err(refusal)
}

pub fn refusal(thrown: JsValue) -> Error {
    Error::Refused(js_sys::Error::from(thrown).message().into())
}

pub fn find(selector: &str) -> Option<Element> {
    document().query_selector(selector).ok().flatten()
}

pub fn focus(selector: &str) {
    if let Some(element) = find(selector) {
        let _ = element.unchecked_into::<HtmlElement>().focus();
    }
}

/// An option in the page's address, such as `?lang=fil`.
pub fn option(name: &str) -> Option<String> {
    UrlSearchParams::new_with_str(&window().location().search().ok()?).ok()?.get(name)
}

pub fn today() -> NaiveDate {
    let now = Date::new_0();
    NaiveDate::from_ymd_opt(now.get_full_year() as i32, now.get_month() + 1, now.get_date()).unwrap_or_default()
}

pub fn zone() -> String {
    let options = Intl::DateTimeFormat::new(&Array::new(), &Object::new()).resolved_options();
    Reflect::get(&options, &"timeZone".into()).ok().and_then(|zone| zone.as_string()).unwrap_or_else(|| "UTC".into())
}

/// Browsers leave UTC, and sometimes their own zone, out of their list.
pub fn zones() -> Vec<String> {
    let mut zones = supported_values_of("timeZone").unwrap_or_default();
    for missing in [zone(), "UTC".into()] {
        if !zones.contains(&missing) {
            zones.push(missing);
        }
    }
    zones
}

pub async fn sleep(milliseconds: i32) {
    let timer = Promise::new(&mut |wake, _| {
        let _ = window().set_timeout_with_callback_and_timeout_and_arguments_0(&wake, milliseconds);
    });
    let _ = JsFuture::from(timer).await;
}
