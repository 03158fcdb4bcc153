//! Head-of-line blocking: messages over a lossy link, on one ordered stream or many.
use crate::go_random::GoRandom;

#[derive(Default)]
pub struct Config {
    pub seed: i64,
    pub loss_rate: f64,
    pub rtt: f64,
    pub jitter: f64,
    pub rto_factor: f64,
    pub count: usize,
    pub interval: f64,
}

/// Every draw of `simulate` comes from here.
fn generator(seed: i64) -> GoRandom {
    GoRandom::new(seed)
}

/// The adapter shows these to holcheck.
pub fn first_draws(seed: i64, count: usize) -> Option<Vec<f64>> {
    let mut random = generator(seed);
    Some((0..count).map(|_| random.draw()).collect())
}

pub fn simulate(config: &Config, streams: i32) -> Vec<f64> {
    let mut random = generator(config.seed);
    let timeout = if config.rto_factor > 0.0 { config.rto_factor } else { 2.0 } * config.rtt;
    let streams = streams.max(1) as usize;
    let mut last_delivery = vec![f64::NEG_INFINITY; streams];
    let mut delays = Vec::with_capacity(config.count);
    for i in 0..config.count {
        let sent = i as f64 * config.interval;
        let mut attempt = sent;
        while random.draw() < config.loss_rate {
            attempt += timeout;
        }
        let mut arrival = attempt + config.rtt / 2.0;
        if config.jitter > 0.0 {
            arrival += random.draw() * config.jitter;
        }
        let delivery = arrival.max(last_delivery[i % streams]);
        last_delivery[i % streams] = delivery;
        delays.push(delivery - sent);
    }
    delays
}

pub fn percentile(samples: &[f64], p: f64) -> f64 {
    if samples.is_empty() {
        return 0.0;
    }
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    let count = samples.len() as f64;
    sorted[(p / 100.0 * count).ceil().clamp(1.0, count) as usize - 1]
}

pub fn mean(samples: &[f64]) -> f64 {
    samples.iter().sum::<f64>() / samples.len().max(1) as f64
}

/// P50, P99, the maximum and the mean.
pub fn summarize(samples: &[f64]) -> [f64; 4] {
    [percentile(samples, 50.0), percentile(samples, 99.0), percentile(samples, 100.0), mean(samples)]
}
