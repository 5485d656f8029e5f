// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

/** The {@code heapsampler} command. Commands parse and print; the analysis does the work. */
@NullMarked
package org.heapsampler.cli;

import org.jspecify.annotations.NullMarked;
