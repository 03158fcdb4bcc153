//! The holcheck protocol: one request a line in, one answer a line out.
//!
//! To refuse a request, a function of the model panics, or returns a `Result` and gives `Err`. In a build with
//! `panic=abort` only `Err` works, since a panic ends the program.
mod further;
mod go_random;
mod model;
mod seed_table;

use std::any::Any;
use std::error::Error;
use std::fmt::{Debug, Write};
use std::io::{self, BufRead};
use std::panic;

// A model's own functions of these three names take the place of the ones here.
#[allow(dead_code)]
fn first_draws(_seed: i64, _count: usize) -> Option<Vec<f64>> {
    None
}

#[allow(dead_code)]
fn further_fields(_config: &mut model::Config) -> Vec<(&str, &mut dyn Any)> {
    Vec::new()
}

#[allow(dead_code)]
fn further_results(_samples: &[f64]) -> Vec<(&'static str, String)> {
    Vec::new()
}

/// Gives every type a `map_err` that wraps its value in `Ok`. A `Result` keeps its own method of that name, so each
/// function of the model may return either a plain value or a `Result`.
#[allow(dead_code)]
trait NeverRefuses: Sized {
    fn map_err(self, _describe: fn(()) -> String) -> Result<Self, String> {
        Ok(self)
    }
}

impl<T> NeverRefuses for T {}

fn describe_refusal(error: impl Debug) -> String {
    format!("{error:?}")
}

fn plain(values: &[f64]) -> String {
    let mut text = String::new();
    for value in values {
        write!(text, " {value:?}").unwrap();
    }
    text
}

/// Gives what follows `ok`, or nothing for a request that is not supported.
fn answer(name: &str, fields: &[&str]) -> Result<Option<String>, Box<dyn Error>> {
    #[allow(unused_imports)]
    use model::*;
    let numbers = || fields.iter().map(|field| field.parse()).collect::<Result<Vec<f64>, _>>();
    Ok(Some(match name {
        "simulate" => {
            let mut config = model::Config {
                seed: fields[0].parse()?,
                loss_rate: fields[1].parse()?,
                rtt: fields[2].parse()?,
                jitter: fields[3].parse()?,
                rto_factor: fields[4].parse()?,
                count: fields[5].parse()?,
                interval: fields[6].parse()?,
                ..Default::default()
            };
            for (name, member) in further_fields(&mut config) {
                let mut given = fields[8..].iter().filter_map(|word| word.split_once('='));
                if let Some((_, text)) = given.find(|(key, _)| further::fold(key) == further::fold(name)) {
                    further::set(member, text).ok_or(format!("{name} cannot hold {text}; widen it, or make it a String"))?;
                }
            }
            plain(&model::simulate(&config, fields[7].parse()?).map_err(describe_refusal)?)
        }
        // Each statistic is followed by its samples as they stand after the call, which shows whether it changed them.
        // They are lent as mutable, so that a model which takes `&mut [f64]` is seen too.
        "percentile" => {
            let mut samples = numbers()?;
            let p = samples.remove(0);
            plain(&[model::percentile(&mut samples, p).map_err(describe_refusal)?]) + &plain(&samples)
        }
        "mean" => {
            let mut samples = numbers()?;
            plain(&[model::mean(&mut samples).map_err(describe_refusal)?]) + &plain(&samples)
        }
        "summarize" => {
            let mut samples = numbers()?;
            let book = plain(&model::summarize(&mut samples).map_err(describe_refusal)?);
            let results: String = further_results(&mut samples).iter().map(|(name, json)| further::word(name, json)).collect();
            book + &results + &plain(&samples)
        }
        "fields" => {
            let mut config = model::Config::default();
            let zero = |member: &dyn Any| if member.is::<String>() { "\"\"" } else { "0" };
            let words = further_fields(&mut config).into_iter().map(|(name, member)| further::word(name, zero(member)));
            words.collect()
        }
        "random" => return Ok(first_draws(fields[0].parse()?, fields[1].parse()?).map(|draws| plain(&draws))),
        _ => return Ok(None),
    }))
}

/// An `Err` or a panic refuses the request.
fn reply(line: &str) -> String {
    let mut fields = line.split_whitespace();
    let (name, fields) = (fields.next().unwrap_or(""), fields.collect::<Vec<_>>());
    let reason = match panic::catch_unwind(|| answer(name, &fields).map_err(|error| error.to_string())) {
        Ok(Ok(Some(text))) => return format!("ok{text}"),
        Ok(Ok(None)) => return "unsupported".to_string(),
        Ok(Err(reason)) => reason,
        Err(payload) => match payload.downcast::<String>() {
            Ok(reason) => *reason,
            Err(payload) => payload.downcast_ref::<&str>().unwrap_or(&"").to_string(),
        },
    };
    format!("error {}", reason.replace(['\r', '\n'], " "))
}

fn main() -> io::Result<()> {
    for line in io::stdin().lock().lines() {
        println!("{}", reply(&line?));
        io::Write::flush(&mut io::stdout())?;
    }
    Ok(())
}
