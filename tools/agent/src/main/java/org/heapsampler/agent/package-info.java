// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

/**
 * A Java agent that serves a recording over HTTP, as Go's {@code net/http/pprof} does.
 *
 * <p>It is a guest in the application's JVM. It adds one class to the class path, initialises
 * nothing that the application may want to configure, and bounds the threads, time and heap that
 * its clients can make it use.
 */
@NullMarked
package org.heapsampler.agent;

import org.jspecify.annotations.NullMarked;
