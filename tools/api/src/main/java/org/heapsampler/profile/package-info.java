// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

/**
 * The terms in which a profile of any kind describes itself: what it counts, and the labels of its
 * rows. {@link org.heapsampler.api.Profile} and {@link org.heapsampler.api.Row} return them.
 */
@NullMarked
package org.heapsampler.profile;

import org.jspecify.annotations.NullMarked;
