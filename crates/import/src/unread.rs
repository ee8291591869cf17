//! The files, sheets and lists that an import passed over, though they may hold posts.

use tala_core::import::Notice;

#[derive(Default)]
pub struct Unread {
    count: usize,
    first: String,
}

impl Unread {
    pub fn note(&mut self, name: &str) {
        if self.count == 0 {
            name.clone_into(&mut self.first);
        }
        self.count += 1;
    }

    pub fn notice(self) -> Option<Notice> {
        (self.count > 0).then_some(Notice::NotRead { count: self.count, example: self.first })
    }
}
