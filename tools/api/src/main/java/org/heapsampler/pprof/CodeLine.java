// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.pprof;

/** One line of one function, with the address of the location that it belongs to. */
public record CodeLine(String name, String systemName, String file, int line, long address) {}
