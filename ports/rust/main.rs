//! The holcheck protocol: one request a line in, one answer a line out.
mod go_random;
mod model;
mod seed_table;

use std::error::Error;
use std::io::{self, BufRead, BufWriter, Write};

/// A model's own `first_draws` takes the place of this one. Without it, `random` is not answered.
#[allow(dead_code)]
fn first_draws(_seed: i64, _count: usize) -> Option<Vec<f64>> {
    None
}

fn answer(name: &str, fields: &[&str]) -> Result<Option<Vec<f64>>, Box<dyn Error>> {
    let numbers = || fields.iter().map(|field| field.parse()).collect::<Result<Vec<f64>, _>>();
    Ok(Some(match name {
        "simulate" => {
            let config = model::Config {
                seed: fields[0].parse()?,
                loss_rate: fields[1].parse()?,
                rtt: fields[2].parse()?,
                jitter: fields[3].parse()?,
                rto_factor: fields[4].parse()?,
                count: fields[5].parse()?,
                interval: fields[6].parse()?,
            };
            model::simulate(&config, fields[7].parse()?)
        }
        // Each statistic is followed by its samples as they stand after the call, which shows whether it changed them.
        // They are lent as mutable, so that a model which takes `&mut [f64]` is seen too.
        "percentile" => {
            let mut samples = numbers()?;
            let p = samples.remove(0);
            [vec![model::percentile(&mut samples, p)], samples].concat()
        }
        "mean" => {
            let mut samples = numbers()?;
            [vec![model::mean(&mut samples)], samples].concat()
        }
        "summarize" => {
            let mut samples = numbers()?;
            [model::summarize(&mut samples).to_vec(), samples].concat()
        }
        "random" => {
            #[allow(unused_imports)]
            use model::*;
            return Ok(first_draws(fields[0].parse()?, fields[1].parse()?));
        }
        _ => return Ok(None),
    }))
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut out = BufWriter::new(io::stdout().lock());
    for line in io::stdin().lock().lines() {
        let line = line?;
        let mut fields = line.split_whitespace();
        let values = answer(fields.next().unwrap_or(""), &fields.collect::<Vec<_>>())?;
        write!(out, "{}", if values.is_some() { "ok" } else { "unsupported" })?;
        for value in values.unwrap_or_default() {
            write!(out, " {value:?}")?;
        }
        writeln!(out)?;
        out.flush()?;
    }
    Ok(())
}
