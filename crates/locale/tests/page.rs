//! The page's words are checked here, because the page itself builds only for a browser.

use std::{fs, path::Path};

use chrono::Datelike;
use tala_core::crisis::{AS_OF, Country};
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

#[test]
fn the_static_crisis_lines_are_those_of_the_report() {
    let html = include_str!("../../../www/index.html");
    for language in Language::ALL {
        assert!(html.contains(&format!("{} {}", language.month(AS_OF), AS_OF.year())));
    }
    for country in Country::ALL {
        let entry = html.split("<li ").find(|entry| entry.starts_with(&format!("data-country=\"{}\"", country.code())));
        let links = entry.unwrap_or_default().split("href=\"").skip(1).filter_map(|link| link.split('"').next());
        let link = |kind: &str, number: &str| format!("{kind}:{}", number.replace([' ', '-'], ""));
        let lines = country.lines().iter().flat_map(|line| {
            line.call.iter().map(|number| link("tel", number)).chain(line.text.map(|number| link("sms", number)))
        });
        let expected = lines.chain(country.emergency().iter().map(|number| link("tel", number)));
        assert_eq!(Vec::from_iter(links), Vec::from_iter(expected), "{country:?}");
    }
}
