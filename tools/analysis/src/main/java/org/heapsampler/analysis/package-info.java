// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

/** Turns profiles into answers. Nothing here knows a terminal or a file. */
@NullMarked
package org.heapsampler.analysis;

import org.jspecify.annotations.NullMarked;
