//! Writes an invented X archive in Zip64, and times its import.
//!
//! `cargo run --release -p tala-import --example big_archive -- FILE POSTS MEDIA_GB`

use std::error::Error;
use std::fs::File;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::time::Instant;

use chrono::DateTime;
use serde_json::json;
use tala_core::import::{Options, Timeline};
use tala_import::Input;
use zip::CompressionMethod;
use zip::write::SimpleFileOptions;

const PICTURE_BYTES: usize = 250_000;
const POSTS_A_PART: u64 = 25_000;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [path, posts, media] = &arguments[..] else { return Err("give FILE POSTS MEDIA_GB".into()) };
    write(path, posts.parse()?, (media.parse::<f64>()? * 1e9) as usize)?;

    let path = path.clone();
    let start = Instant::now();
    let input = Input::new("archive.zip", move || File::open(&path));
    let outcome = tala_import::import(&[input], &Options::default(), DateTime::UNIX_EPOCH)?;
    let posts = Timeline::merge(&outcome.sources).entries.len();
    println!("{posts} posts in {:.2?}", start.elapsed());
    outcome.failures.iter().for_each(|failure| println!("{failure}"));
    Ok(())
}

/// The media comes first, so that the posts lie past 4 GiB.
fn write(path: &str, posts: u64, media_bytes: usize) -> Result<(), Box<dyn Error>> {
    let mut zip = zip::ZipWriter::new(Sparse(File::create(path)?));
    let options = SimpleFileOptions::default().large_file(true);
    let picture = vec![0; PICTURE_BYTES];
    for number in 0..media_bytes / PICTURE_BYTES {
        zip.start_file(
            format!("data/tweets_media/{number}.jpg"),
            options.compression_method(CompressionMethod::Stored),
        )?;
        zip.write_all(&picture)?;
    }
    let mut rng = fastrand::Rng::with_seed(1);
    for part in 0..posts.div_ceil(POSTS_A_PART) {
        zip.start_file(format!("data/tweets-part{part}.js"), options.compression_level(Some(1)))?;
        let ids = part * POSTS_A_PART..posts.min((part + 1) * POSTS_A_PART);
        let mut text = BufWriter::new(&mut zip);
        write!(text, "window.YTD.tweets.part{part} = ")?;
        serde_json::to_writer_pretty(&mut text, &ids.map(|id| tweet(id, &mut rng)).collect::<Vec<_>>())?;
        text.flush()?;
    }
    zip.finish()?;
    Ok(())
}

fn tweet(number: u64, rng: &mut fastrand::Rng) -> serde_json::Value {
    const WORDS: [&str; 12] =
        ["ang", "bus", "coffee", "grabe", "home", "kain", "late", "na", "rain", "so", "today", "uwi"];
    let words: Vec<_> = (0..rng.usize(5..40)).map(|_| WORDS[rng.usize(..WORDS.len())]).collect();
    let time = DateTime::from_timestamp(1_400_000_001 + number as i64 * 300, 0).unwrap_or_default();
    let id = (1_000_000_000_000_000_000 + number).to_string();
    json!({"tweet": {
        "edit_info": {"initial": {"editTweetIds": [id], "editsRemaining": "5", "isEditEligible": false}},
        "entities": {"hashtags": [], "symbols": [], "urls": [], "user_mentions": []},
        "source": "<a href=\"https://example.invalid/app\" rel=\"nofollow\">An app</a>",
        "display_text_range": ["0", "140"], "favorite_count": "0", "retweet_count": "0", "retweeted": false,
        "id": id, "id_str": id, "lang": "tl", "full_text": words.join(" "),
        "created_at": time.format("%a %b %d %H:%M:%S +0000 %Y").to_string(),
    }})
}

/// Leaves a hole for each picture, so that the archive takes little disk.
struct Sparse(File);

impl Write for Sparse {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.len() == PICTURE_BYTES && bytes.iter().all(|&byte| byte == 0) {
            return self.0.seek_relative(PICTURE_BYTES as i64).map(|()| PICTURE_BYTES);
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Seek for Sparse {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}
