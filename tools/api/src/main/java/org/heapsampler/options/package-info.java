// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

/**
 * The syntax of options and file names, which the API, the command, the agent and the JMH profiler
 * share. It is not for applications.
 */
@NullMarked
package org.heapsampler.options;

import org.jspecify.annotations.NullMarked;
