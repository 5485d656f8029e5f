// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.workloads.library;

import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.web.embedded.tomcat.TomcatProtocolHandlerCustomizer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

/** The running service: Tomcat, Spring MVC, Jackson, Hibernate and H2. */
public final class Library implements AutoCloseable {
  public static final int BOOKS = 2000;
  public static final int SHELVES = 100;

  @SpringBootApplication(proxyBeanMethods = false)
  static class Configuration {}

  private final ConfigurableApplicationContext context;

  /** Starts it on the loopback address. Requests are served on {@code workers}. */
  public Library(Executor workers) {
    TomcatProtocolHandlerCustomizer<?> onWorkers = handler -> handler.setExecutor(workers);
    SpringApplication application = new SpringApplication(Configuration.class);
    application.addInitializers(
        starting -> starting.getBeanFactory().registerSingleton("onWorkers", onWorkers));
    context =
        application.run(
            "--server.address=127.0.0.1",
            "--server.port=0",
            "--server.tomcat.max-keep-alive-requests=-1",
            "--spring.main.banner-mode=off",
            "--logging.level.root=error");
    context
        .getBean(Books.class)
        .saveAll(IntStream.range(0, BOOKS).mapToObj(id -> new Book(id, id % SHELVES)).toList());
  }

  /** Adds books to the database, on new shelves that are as full as the first ones. */
  public void stock(int books) {
    JdbcTemplate database = context.getBean(JdbcTemplate.class);
    for (int first = BOOKS; first < BOOKS + books; first += BOOKS) {
      database.update(
          "insert into book(id, title, shelf, loans)"
              + " select x, 'Volume ' || x, ? + mod(x, ?), 0 from system_range(?, ?)",
          first / BOOKS * SHELVES,
          SHELVES,
          first,
          first + BOOKS - 1);
    }
  }

  public int port() {
    return Objects.requireNonNull(
        context.getEnvironment().getProperty("local.server.port", Integer.class));
  }

  @Override
  public void close() {
    context.close();
  }
}
