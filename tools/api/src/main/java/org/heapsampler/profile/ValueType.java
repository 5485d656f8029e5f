// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.profile;

/**
 * Something that a profile counts.
 *
 * @param name such as {@code inuse_space} or {@code cpu}
 * @param unit such as {@code bytes}, {@code count} or {@code nanoseconds}; empty if not stated
 */
public record ValueType(String name, String unit) {}
