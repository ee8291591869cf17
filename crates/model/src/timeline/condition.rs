//! Tells the posts that name a condition or its treatment.
//!
//! The training labels come from such words, so a model that saw them would only find its own labels again.

/// These count anywhere, also inside a word.
const TOPICS: &str = "depress,diagnos,suicid,therap,psychiat,psycholog,counsel,bipolar,bi-polar,anxiety,medicat,\
    prescri,dysthymi,panic attack,self-harm,self harm,seasonal affective,postpartum,post-partum,seroton";
/// These too, with their common misspellings.
const DRUGS: &str = "aropax,ativan,bupropion,celexa,cipralex,cipramil,citalopram,cymbalta,efexor,effexor,elavil,\
    fluoxetine,klonopin,lexapro,lithium,lustral,luvox,mirtazapine,paroxetine,paxil,prozac,remeron,seroxat,sertraline,\
    serzone,trazadone,trazodone,triptyline,venlafaxine,welbutrin,wellbutrin,xanax,zoloft";
/// These count only as whole words.
const WORDS: &str = "happy pill,happy pills,mdd,meds,mental,mentally,p-doc,pdoc,ppd,ptsd,shrink,shrinks,ssri,ssris";

pub fn mentions_condition(text: &str) -> bool {
    let text = text.to_lowercase();
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    let stands_alone =
        |(at, word): (usize, &str)| !text[..at].ends_with(in_word) && !text[at + word.len()..].starts_with(in_word);
    TOPICS.split(',').chain(DRUGS.split(',')).any(|stem| text.contains(stem))
        || WORDS.split(',').any(|word| text.match_indices(word).any(stands_alone))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stems_count_anywhere_and_short_words_only_alone() {
        for text in ["Nadedepress ako", "off my MEDS.", "an experimental, mental week", "amitriptyline", "Effexor?"] {
            assert!(mentions_condition(text), "{text}");
        }
        for text in ["an experimental week", "shrinking violets", "my_meds", "so sad and tired", ""] {
            assert!(!mentions_condition(text), "{text}");
        }
    }
}
