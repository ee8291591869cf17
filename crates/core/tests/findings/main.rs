mod changes;
mod counts;
mod simulate;
