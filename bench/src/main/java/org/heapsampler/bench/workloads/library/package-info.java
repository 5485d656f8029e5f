// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/** A lending library as a Spring Boot service, for the workload {@code spring-boot}. */
@NullMarked
package org.heapsampler.bench.workloads.library;

import org.jspecify.annotations.NullMarked;
