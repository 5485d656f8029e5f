// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

/**
 * Reads and writes the pprof format. It knows no sample type and no label by name, and nothing of a
 * running JVM. It is public for {@code org.heapsampler.api}, and is not for applications.
 *
 * <p>There are three readers. {@link PprofReader} keeps a whole profile, {@link PprofScanner} keeps
 * its frames, and {@link PprofStream} keeps nothing that grows. In each, {@link PprofDecoder}
 * collects the fields in {@link PprofParts}, and {@link Assembler} resolves the numbers by which
 * the fields refer to each other. {@link PprofWriter} writes a profile.
 */
@NullMarked
package org.heapsampler.pprof;

import org.jspecify.annotations.NullMarked;
