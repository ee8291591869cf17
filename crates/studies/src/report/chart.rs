//! Charts as data, and as SVG.

use std::ops::Range;

use plotters::prelude::*;
use serde::Serialize;

/// Okabe and Ito's, which stay apart for colour-blind readers, and a grey.
const COLOURS: [[u8; 3]; 8] =
    [[0, 114, 178], [213, 94, 0], [0, 158, 115], [230, 159, 0], [204, 121, 167], [86, 180, 233], [0, 0, 0], [150; 3]];

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Marks {
    #[default]
    Lines,
    Dots,
    Bars,
}

#[derive(Clone, Debug, Serialize)]
pub struct Series {
    pub name: String,
    pub points: Vec<(f64, f64)>,
}

impl Series {
    pub fn new(name: impl ToString, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let points = points.into_iter().filter(|(x, y)| x.is_finite() && y.is_finite()).collect();
        Self { name: name.to_string(), points }
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Chart {
    pub title: String,
    pub x: &'static str,
    pub y: &'static str,
    pub marks: Marks,
    /// What 0, 1, 2 and so on stand for along x, if they are not numbers.
    pub ticks: Vec<&'static str>,
    pub series: Vec<Series>,
    /// Each axis shows at least this much.
    #[serde(skip)]
    pub covers: [Option<Range<f64>>; 2],
}

impl Chart {
    /// Each series' colour in CSS, and its name.
    pub fn legend(&self) -> impl Iterator<Item = (String, &str)> {
        let css = |[red, green, blue]: [u8; 3]| format!("#{red:02x}{green:02x}{blue:02x}");
        COLOURS.into_iter().cycle().map(css).zip(self.series.iter().map(|series| &*series.name))
    }

    /// It holds no text from the data.
    pub fn svg(&self) -> String {
        let mut svg = String::new();
        self.draw(&mut svg).expect("drawing into a string cannot fail");
        svg
    }

    fn range(&self, axis: usize) -> Range<f64> {
        let values = self.series.iter().flat_map(|series| &series.points).map(|&(x, y)| [x, y][axis]);
        let values = values.chain(self.covers[axis].iter().flat_map(|range| [range.start, range.end]));
        let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        let (low, high) = if low <= high { (low, high) } else { (0.0, 1.0) };
        let margin = if axis == 0 && !self.ticks.is_empty() { 0.5 } else { (0.02 * (high - low)).max(0.005) };
        low - margin..high + margin
    }

    fn draw(&self, svg: &mut String) -> Result<(), Box<dyn std::error::Error>> {
        let area = SVGBackend::with_string(svg, (480, 320)).into_drawing_area();
        let mut builder = ChartBuilder::on(&area);
        builder.margin(12).x_label_area_size(40).y_label_area_size(56);
        let mut chart = builder.build_cartesian_2d(self.range(0), self.range(1))?;
        let number = |value: &f64| ((value * 1000.0).round() / 1000.0 + 0.0).to_string();
        let tick = |x: &f64| match self.ticks.get(x.round() as usize) {
            _ if self.ticks.is_empty() => number(x),
            Some(name) if (x - x.round()).abs() < 1e-6 => (*name).to_owned(),
            _ => String::new(),
        };
        (chart.configure_mesh().disable_x_mesh().max_light_lines(0).bold_line_style(BLACK.mix(0.1)))
            .label_style(("sans-serif", 15))
            .x_labels(9)
            .y_labels(7)
            .x_label_formatter(&tick)
            .y_label_formatter(&number)
            .x_desc(self.x)
            .y_desc(self.y)
            .draw()?;
        let bar = 0.8 / self.series.len() as f64;
        for ((at, series), [red, green, blue]) in self.series.iter().enumerate().zip(COLOURS.into_iter().cycle()) {
            let (colour, points) = (RGBColor(red, green, blue), series.points.iter().copied());
            let left = at as f64 * bar - 0.4;
            let rectangle = |(x, y)| Rectangle::new([(x + left, 0.0), (x + left + bar, y)], colour.filled());
            match self.marks {
                Marks::Lines => chart.draw_series(LineSeries::new(points, colour.stroke_width(2)).point_size(1))?,
                Marks::Dots => {
                    chart.draw_series(points.map(|point| Circle::new(point, 2, colour.mix(0.6).filled())))?
                }
                Marks::Bars => chart.draw_series(points.map(rectangle))?,
            };
        }
        Ok(area.present()?)
    }
}
