//! The list of crisis lines in `index.html`, where they work without any script.

use tala_core::crisis::Country;
use web_sys::Element;

use crate::browser;

pub fn entry(country: Country) -> Option<Element> {
    browser::find(&format!("#help [data-country={}]", country.code()))
}

/// The country that a time zone suggests.
pub fn country_of(zone: &str) -> Country {
    let has_zone = |zones: String| zones.split(' ').any(|start| zone.starts_with(start));
    let is_there =
        |&country: &Country| entry(country).and_then(|entry| entry.get_attribute("data-zones")).is_some_and(has_zone);
    Country::ALL.into_iter().find(is_there).unwrap_or(Country::Other)
}

/// Moves a country to the top. None is ever hidden.
pub fn put_first(country: Country) {
    if let Some(entry) = entry(country) {
        entry.parent_element().map(|list| list.prepend_with_node_1(&entry));
    }
}
