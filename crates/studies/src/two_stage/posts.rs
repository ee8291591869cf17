//! Labelled posts, with what else their rows say of them.

use std::path::Path;

use chrono::{Datelike, Timelike};
use tala_core::{Group, Symptom, Time};
use tala_import::table::Row;
use tala_train::{
    data::{self, Truth},
    table::{self, Groups, at_line, first_of, flag, zone},
    times::{self, Times},
};

use super::TwoStage;
use crate::{Result, words::tokens};

/// Columns of numbers that count as behaviour wherever the data has them.
const COUNTS: [&str; 6] = ["likes", "retweets", "replies", "followers", "following", "statuses"];
const INSOMNIA: &str = "is_insomnia_hr";

pub struct Post {
    pub text: String,
    pub tokens: Vec<String>,
    /// Or the author's group.
    pub author: String,
    pub time: Time,
    pub symptoms: Vec<Symptom>,
    /// For each of [`Posts::behaviours`].
    pub behaviour: Vec<Option<f32>>,
}

pub struct Posts {
    pub all: Vec<Post>,
    /// Where the posts of a separate test file begin.
    pub test_from: Option<usize>,
    pub behaviours: Vec<String>,
    /// How many posts outside that file have each group.
    frequency: [usize; Group::ALL.len()],
}

impl Posts {
    pub fn read(study: &TwoStage) -> Result<Self> {
        let columns: Vec<_> = COUNTS.into_iter().chain(study.feature.iter().map(String::as_str)).collect();
        let required = Vec::from_iter(["symptoms"].into_iter().chain(study.feature.iter().map(String::as_str)));
        let rows = table::texts(&study.data, &required)?;
        let test_rows = study.test.as_ref().map(|path| table::texts(path, &required)).transpose()?.unwrap_or_default();
        let groups = Groups::new(rows.iter().chain(&test_rows));
        let mut all = read(&rows, &study.data, &columns, &groups)?;
        let has = |post: &Post, group| post.symptoms.iter().any(|symptom| symptom.group() == group);
        let frequency = Group::ALL.map(|group| all.iter().filter(|post| has(post, group)).count());
        let test_from = study.test.is_some().then_some(all.len());
        if let Some(path) = &study.test {
            all.extend(read(&test_rows, path, &columns, &groups)?);
        }
        let behaviours = ["insomnia hour", "weekend"].iter().chain(&columns).map(|&name| name.to_owned()).collect();
        Ok(Self { all, test_from, behaviours, frequency })
    }

    /// Stage 2 gives a post one group. Of several, it is to find the rarest.
    pub fn group(&self, post: usize) -> Option<Group> {
        let groups = self.all[post].symptoms.iter().map(|symptom| symptom.group());
        groups.min_by_key(|&group| (self.frequency[group as usize], group))
    }
}

fn read(rows: &[Row], path: &Path, columns: &[&str], groups: &Groups) -> Result<Vec<Post>> {
    let times = Times::new(rows.iter().map(times::cell), path)?;
    rows.iter().map(|row| at_line(post(row, columns, groups, &times), row, path)).collect()
}

fn post(row: &Row, columns: &[&str], groups: &Groups, times: &Times) -> std::result::Result<Post, String> {
    let text = row.text("text").into_owned();
    let Truth::Symptoms(symptoms) = data::truth(row)? else {
        return Err("there is no `symptoms` column".into());
    };
    let author = groups.of(row).ok_or("there is no `group` or `author`, and the posts must be split by author")?;
    if groups.of_author(row).is_some_and(|earlier| earlier != author) {
        return Err("`group` differs from that in the same author's earlier rows".into());
    }

    let time = times.read(&times::cell(row), zone(row)?)?;
    // De Choudhury and others (2013) took the night to be from 9 in the evening to 6.
    let at_night = flag(row, INSOMNIA)?.or(time.clock().map(|clock| !(6..21).contains(&clock.hour())));
    let at_weekend = time.date().map(|date| date.weekday().number_from_monday() > 5);
    let mut behaviour = Vec::from([at_night, at_weekend].map(|holds| holds.map(f32::from)));
    for column in columns {
        let number = |cell| {
            let number = row.number(column).or_else(|| flag(row, column).ok()?.map(f64::from));
            let number =
                number.ok_or_else(|| format!("`{column}` is {cell:.40?}, and not a plain number such as 1200"));
            // Counts of followers and likes span many powers of ten.
            number.map(|n| n.abs().ln_1p().copysign(n) as f32)
        };
        behaviour.push(first_of(row, &[column]).map(number).transpose()?);
    }
    Ok(Post { tokens: tokens(&text), text, author, time, symptoms, behaviour })
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_author_has_one_group_whichever_row_gives_it() {
        let authors = |rows: &str| {
            let text = format!("author,group,text,symptoms\n{rows}");
            let rows = tala_import::table::read("", text.as_bytes(), &["text"]).unwrap();
            let posts = super::read(&rows, "".as_ref(), &[], &super::Groups::new(rows.iter()));
            posts.map(|posts| Vec::from_iter(posts.into_iter().map(|post| post.author)))
        };
        assert_eq!(authors("ana,NA,rain,NA\nana,g,sun,sleep\nben,,fog,\n").unwrap(), ["g", "g", "ben"]);
        assert!(authors("ana,g,rain,\nana,h,sun,\n").unwrap_err().to_string().contains("`group` differs"));
    }
}
