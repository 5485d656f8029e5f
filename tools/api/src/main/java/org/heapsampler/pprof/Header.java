// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.pprof;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.heapsampler.profile.Schema;

/**
 * What a profile says about itself.
 *
 * @param period how much of the schema's period type passes between two samples
 */
public record Header(
    Schema schema, long period, Instant time, Duration duration, List<String> comments) {}
