// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/** What a program under trial uses to keep in step with the harness. */
@NullMarked
package org.heapsampler.trials.support;

import org.jspecify.annotations.NullMarked;
