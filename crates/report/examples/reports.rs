//! Writes the report of each invented review into a folder, to look at and print, and times 100,000 posts.

#[path = "../tests/report/invented.rs"]
mod invented;

use std::{fs, io, path::PathBuf, time::Instant};

use invented::*;
use tala_core::{
    Time,
    crisis::Country,
    review::{Quotes, ReportOptions, Review},
};
use tala_report::{export, html, visits};

fn main() -> io::Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or(io::Error::other("name a folder"))?);
    fs::create_dir_all(&folder)?;
    let mut undated = timeline(30, 2, false);
    undated.posts.iter_mut().for_each(|post| post.post.time = Time::Unknown);
    let large = heavy(29);
    let cases = [
        ("empty", Review::new(TODAY, "Asia/Manila")),
        ("undated", undated),
        ("light", timeline(40, 1, false)),
        ("year", Review { phq9: phq9([2, 2, 3, 2, 1, 1, 1, 0, 0]), ..timeline(365, 3, false) }),
        ("heavy", heavy(4)),
        ("longest", longest(large.clone())),
        (
            "longest-calm",
            longest(Review {
                posts: timeline(3652, 4, false).posts,
                phq9: phq9([9, 3, 3, 3, 2, 2, 2, 2, 9]),
                ..heavy(4)
            }),
        ),
    ];
    for (name, review) in cases {
        let earlier =
            Review { version: "0.0.1".into(), ..earlier(&review, if name.starts_with("longest") { 160 } else { 30 }) };
        let visits = review.ces_d.and(visits::compare(&earlier, &review).ok());
        let country = if name.starts_with("longest") { Country::Ie } else { Country::Ph };
        for (language, appendix) in [("en", false), ("fil", false), ("en", true)] {
            let options = ReportOptions { language: language.into(), country, appendix, quotes: Quotes::default() };
            let file = format!("{name}-{}.html", if appendix { "appendix" } else { language });
            fs::write(folder.join(file), html::report(&review, visits.as_ref(), &options))?;
        }
    }

    println!("{} posts", large.posts.len());
    let options = ReportOptions { appendix: true, ..ReportOptions::default() };
    time("report", || html::report(&large, None, &options));
    time("CSV", || export::csv(&large, options.quotes, Vec::new()))?;
    time("JSON", || export::json(&large, options.quotes, Vec::new()))?;
    #[cfg(feature = "saved")]
    {
        let file = time("save", || tala_report::saved::save(&large, "a passphrase")).map_err(io::Error::other)?;
        time("open", || tala_report::saved::open(&file, "a passphrase")).map_err(io::Error::other)?;
    }
    Ok(())
}

/// Every name at its limit, and every line of quotes filled, in a partly undated export that is months old.
fn longest(mut review: Review) -> Review {
    let name = "Maria Concepcion Villanueva-Dimaculangan, RGC";
    for (index, post) in review.posts.iter_mut().enumerate() {
        post.post.text += &index.to_string();
        post.post.time = if index % 10 == 0 { Time::Unknown } else { post.post.time };
    }
    review.client = name.into();
    review.zone = "America/Argentina/Buenos_Aires".into();
    (review.dates.from, review.dates.to) = (days_ago(3652).date(), Some(TODAY));
    review.date = review.date + chrono::Days::new(130);
    if let Some(consent) = &mut review.consent {
        (consent.taken_by, consent.guardian) = (name.into(), Some(name.into()));
    }
    review
}

fn time<T>(name: &str, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    println!("{name}: {} ms", start.elapsed().as_millis());
    result
}
