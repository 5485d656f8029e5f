// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/** Profiles programs whose truth is known, as a user would, and scores the verdicts. */
@NullMarked
package org.heapsampler.trials;

import org.jspecify.annotations.NullMarked;
