//! A tick with no new input allocates nothing.

use comity_bench::{MINUTE, busy_minute, count_allocations, flash, simulation};

#[test]
fn a_tick_with_no_input_allocates_nothing_while_the_robot_speaks_gestures_and_idles() {
    for sightings in [0, 10] {
        let counts = count_allocations(simulation(&flash(), busy_minute(sightings), Some(MINUTE)));
        assert!(counts.quiet_ticks > 4000 && counts.quiet_ticks_with_feedback > 100, "{counts:?}");
        assert_eq!(counts.quiet_ticks_that_allocated, 0, "{counts:?}");
        assert!(counts.binding_ticks <= 15, "at most one for each behaviour: {counts:?}");
    }
}
