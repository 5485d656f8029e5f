// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The packages of widely used libraries, frameworks and launchers. The application is not found by
 * this list alone, so a library that it lacks seldom matters; see {@link Application}.
 */
final class Libraries {
  private static final List<String> PACKAGES =
      Stream.of(
              """
              akka brave ch.qos.logback clojure com.alibaba com.amazonaws com.azure com.codahale
              com.ctc.wstx com.datastax com.esotericsoftware com.fasterxml com.github.benmanes
              com.github.luben com.google com.hazelcast com.ibm com.intellij com.lmax com.microsoft
              com.mongodb com.mysql com.netflix com.oracle com.rabbitmq com.squareup com.sun
              com.typesafe com.zaxxer datadog feign freemarker graphql groovy io.aeron io.dropwizard
              io.grpc io.helidon io.javalin io.ktor io.lettuce io.micrometer io.micronaut io.netty
              io.opentelemetry io.prometheus io.quarkus io.r2dbc io.reactivex io.smallrye
              io.undertow io.vertx it.unimi jakarta javassist jdk junit kotlin kotlinx net.bytebuddy
              net.jpountz net.sf okhttp3 okio oracle org.HdrHistogram org.LatencyUtils org.agrona
              org.antlr org.apache org.aspectj org.assertj org.bouncycastle org.bson org.bytedeco
              org.codehaus org.eclipse org.ehcache org.elasticsearch org.flywaydb org.glassfish
              org.gradle org.h2 org.heapsampler.agent org.heapsampler.api org.heapsampler.jmh
              org.heapsampler.junit org.hibernate org.hsqldb org.infinispan org.jboss org.jetbrains
              org.jooq org.jsoup org.junit org.lwjgl org.mariadb org.mockito org.objectweb
              org.openjdk org.postgresql org.quartz org.redisson org.rocksdb org.slf4j
              org.springframework org.sqlite org.tanukisoftware org.testng org.thymeleaf org.wildfly
              org.xerial org.xnio org.yaml picocli play reactor redis.clients retrofit2 scala
              software.amazon tools.jackson worker.org.gradle zipkin2
              """
                  .strip()
                  .split("\\s+"))
          .map(name -> name + ".")
          .toList();

  /** Where a build puts the libraries that it copies into an application's own package. */
  private static final Pattern RELOCATED =
      Pattern.compile(
          "\\.(shade|shaded|shadow|shadowed|relocated|repackaged|thirdparty|vendor|vendored)\\.(?=[a-z])"
              + "|\\.(com|org|io|net)\\.(google|apache|fasterxml|netty|micrometer|bytebuddy|slf4j)\\.");

  private Libraries() {}

  /** Returns the library's package that this name starts with. */
  static Optional<String> packageOf(String name) {
    return PACKAGES.stream().filter(name::startsWith).findFirst();
  }

  static boolean isRelocated(String name) {
    return RELOCATED.matcher(name).find();
  }
}
