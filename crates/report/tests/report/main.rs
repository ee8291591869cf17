mod export;
mod html;
mod invented;
#[cfg(feature = "saved")]
mod saved;
mod visits;
