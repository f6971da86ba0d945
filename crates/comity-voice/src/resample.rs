//! Converts sound to [`SAMPLE_RATE`] with a windowed-sinc filter, so that high notes do not fold back as aliases.
//!
//! `rubato` picks its kernels by processor, and a recording must give the same samples on every machine.

use std::f64::consts::PI;

use crate::SAMPLE_RATE;

/// Half the filter's length, in samples of the lower of the two rates.
const REACH: f64 = 32.0;
/// As a share of the lower rate's Nyquist frequency, which the filter has then finished falling by.
const CUTOFF: f64 = 0.91;
/// Every usual rate needs fewer filters than this. An odd one is rounded to them, with errors below -50 dB.
const MOST_PHASES: u64 = 1024;
/// The filter's length is a multiple of this, so that its sum can be done side by side.
const LANES: usize = 8;

/// `rate` must not be zero.
pub fn resample(mut input: Vec<f32>, rate: u32) -> Vec<f32> {
    if rate == SAMPLE_RATE {
        return input;
    }
    let (from, to) = (u64::from(rate), u64::from(SAMPLE_RATE));
    let widening = (from as f64 / to as f64).max(1.0);
    let reach = ((REACH * widening) as usize).next_multiple_of(LANES / 2);
    let phases = (to / greatest_common_divisor(from, to)).min(MOST_PHASES);
    let filters: Vec<_> =
        (0..phases).map(|phase| filter(reach, CUTOFF / widening, phase as f64 / phases as f64)).collect();

    let length = (input.len() as u64 * to).div_ceil(from);
    input.splice(0..0, vec![0.0; reach - 1]);
    input.resize(input.len() + reach + 1, 0.0);
    (0..length)
        .map(|index| {
            let (whole, part) = (index * from / to, index * from % to);
            dot(&filters[(part * phases / to) as usize], &input[whole as usize..])
        })
        .collect()
}

/// The taps for an output sample that lies `offset` of a sample after tap `reach - 1`.
fn filter(reach: usize, cutoff: f64, offset: f64) -> Vec<f32> {
    (1..=2 * reach)
        .map(|tap| {
            let distance = tap as f64 - reach as f64 - offset;
            let sinc = if distance == 0.0 { cutoff } else { libm::sin(PI * cutoff * distance) / (PI * distance) };
            let angle = PI * distance / reach as f64;
            let blackman = 0.42 + 0.5 * libm::cos(angle) + 0.08 * libm::cos(2.0 * angle);
            (sinc * blackman) as f32
        })
        .collect()
}

fn dot(taps: &[f32], samples: &[f32]) -> f32 {
    let mut sums = [0.0; LANES];
    for (taps, samples) in taps.as_chunks::<LANES>().0.iter().zip(samples.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            sums[lane] += taps[lane] * samples[lane];
        }
    }
    sums.iter().sum()
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
