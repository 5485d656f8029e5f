// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

/**
 * The {@code heapsampler} command. Commands parse and print; the analysis does the work.
 *
 * <p>{@link Main} picks a command, whose options {@link Values} reads. Profiles come in through
 * {@link Inputs}. Answers go out through {@link Text} to the {@link Console}, and files through
 * {@link Outputs}.
 */
@NullMarked
package org.heapsampler.cli;

import org.jspecify.annotations.NullMarked;
