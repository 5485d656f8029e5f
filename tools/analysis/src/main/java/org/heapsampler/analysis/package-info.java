// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

/**
 * Turns profiles into answers. Nothing here knows a terminal or a file.
 *
 * <p>Every answer starts at {@link Recordings}, which decides which profiles count. From there:
 *
 * <pre>
 *          sorted by                   weighed by                 into
 * sums     Grouping, Holders, Names    Estimate, Change           Top, ClassSummary, Diff
 * leaks    Series, Checkpoint          LeakJudge, Births, Trend   Suspects, Leaks
 * censuses CensusPaths, CensusHolders  CensusJudge, CrossCheck    HolderTree, CensusDiff, Leaks
 * stacks   Stacks                                                 FlameTree, CollapsedStacks
 * </pre>
 *
 * <p>{@link Json} and {@link Units} put answers into words, and {@link Report} puts all of them on
 * a page.
 */
@NullMarked
package org.heapsampler.analysis;

import org.jspecify.annotations.NullMarked;
