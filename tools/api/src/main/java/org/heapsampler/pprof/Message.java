// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.pprof;

import java.util.List;

/**
 * One decoded profile.
 *
 * @param frames what the stacks of the samples are indices into
 * @param earlier the profiles that are stored inside this one
 */
public record Message(
    Header header, List<CodeLine> frames, List<Sample> samples, List<Message> earlier) {}
