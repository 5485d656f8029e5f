// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler;

/** A pprof location with its one line and that line's function. */
public record Frame(String name, String systemName, String file, long line, long address) {}
