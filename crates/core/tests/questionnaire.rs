use tala_core::questionnaire::{Answer, Band, CesD, InvalidAnswer, Item9, Phq9, Phq9Score, Total};

/// A digit for each answer, and `-` for a skipped item.
fn answers<const N: usize>(form: &str) -> [Option<Answer>; N] {
    let answers = form.chars().map(|item| item.to_digit(10).map(|digit| Answer::ALL[digit as usize]));
    Vec::from_iter(answers).try_into().unwrap()
}

fn phq9(form: &str) -> Phq9Score {
    Phq9 { answers: answers(form), difficulty: Some(Answer::ALL[3]) }.score()
}

fn ces_d(form: &str) -> (Total, Option<bool>) {
    let score = CesD { answers: answers(form) }.score();
    (score.total, score.reaches_cut_off)
}

#[test]
fn phq9_bands_and_cut_off_at_every_edge() {
    for (form, total, band) in [
        ("000000000", 0, Band::Minimal),
        ("310000000", 4, Band::Minimal),
        ("320000000", 5, Band::Mild),
        ("111111111", 9, Band::Mild),
        ("333100000", 10, Band::Moderate),
        ("333320000", 14, Band::Moderate),
        ("333330000", 15, Band::ModeratelySevere),
        ("333333100", 19, Band::ModeratelySevere),
        ("333333200", 20, Band::Severe),
        ("333333333", Phq9::MAX, Band::Severe),
    ] {
        let score = phq9(form);
        assert_eq!(
            (score.total, score.band, score.reaches_cut_off),
            (Total::Exact(total), Some(band), Some(total >= 10))
        );
    }
}

#[test]
fn a_skipped_item_gives_a_range_and_only_what_the_range_settles() {
    let open = phq9("1111111-1");
    assert_eq!(open.total, Total::Between { lowest: 8, highest: 11, skipped: 1 });
    assert_eq!((open.band, open.reaches_cut_off), (None, None));
    let low = phq9("-00000001");
    assert_eq!((low.band, low.reaches_cut_off), (Some(Band::Minimal), Some(false)));
    let high = phq9("3333-----");
    assert_eq!((high.band, high.reaches_cut_off), (None, Some(true)));
    assert_eq!(Phq9::default().score().total, Total::NotEnough { skipped: 9 });
}

#[test]
fn item_9_stands_alone() {
    assert_eq!(phq9("--------1").item_9, Item9::AboveZero);
    assert_eq!(phq9("333333330").item_9, Item9::NotAtAll);
    assert_eq!(phq9("00000000-").item_9, Item9::Skipped);
}

#[test]
fn ces_d_reverses_items_4_8_12_and_16_only() {
    assert_eq!(ces_d("00000000000000000000"), (Total::Exact(12), Some(false)));
    assert_eq!(ces_d("33333333333333333333"), (Total::Exact(48), Some(true)));
    assert_eq!(ces_d("00030003000300030000").0, Total::Exact(0));
    assert_eq!(ces_d("33303330333033303333").0, Total::Exact(CesD::MAX));
    assert_eq!(ces_d("00000000000000000003").1, Some(false));
    assert_eq!(ces_d("10000000000000000003").1, Some(true));
}

#[test]
fn ces_d_is_void_beyond_four_skipped_items() {
    assert_eq!(ces_d("000-000-000-000-0000"), (Total::Between { lowest: 0, highest: 12, skipped: 4 }, Some(false)));
    assert_eq!(ces_d("333-333-333-333-333-"), (Total::NotEnough { skipped: 5 }, None));
}

#[test]
fn saved_answers_are_checked() {
    let form = Phq9 { answers: answers("0123-0123"), difficulty: None };
    let json = serde_json::to_string(&form).unwrap();
    assert_eq!(json, r#"{"answers":[0,1,2,3,null,0,1,2,3],"difficulty":null}"#);
    assert_eq!(serde_json::from_str::<Phq9>(&json).unwrap(), form);
    assert!(serde_json::from_str::<Phq9>(&json.replace('3', "4")).is_err());
    assert_eq!(Answer::try_from(4), Err(InvalidAnswer(4)));
}
