//! Tala's page. [`state`] holds everything that it knows, and [`views`] show it.

mod browser;
mod charts;
mod crisis_lines;
mod files;
mod importer;
mod job;
mod parts;
mod reviewer;
mod samples;
mod screener;
mod shell;
mod state;
mod text;
mod ui;
mod views;

fn main() {
    console_error_panic_hook::set_once();
    // Made before any view, so that no view owns the state and disposes of it.
    std::sync::LazyLock::force(&state::STATE);
    wasm_bindgen_futures::spawn_local(async {
        state::STATE.settings.start().await;
        shell::mount();
    });
}
