// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

/** Controls recordings in this JVM or another, and gives their profiles as Java objects. */
@NullMarked
package org.heapsampler.api;

import org.jspecify.annotations.NullMarked;
