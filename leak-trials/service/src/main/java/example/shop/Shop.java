// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.shop;

import org.heapsampler.trials.support.Tally;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;

/** Starts the service, and tells the harness its port and what it has leaked. */
@SpringBootApplication(proxyBeanMethods = false)
@EnableScheduling
class Shop {
  private final Tally tally = new Tally();

  public static void main(String[] args) {
    SpringApplication.run(Shop.class, args);
  }

  @Bean
  Tally tally() {
    return tally;
  }

  @EventListener
  void ready(ApplicationReadyEvent event) {
    String port = event.getApplicationContext().getEnvironment().getProperty("local.server.port");
    Tally.announce("ready", Long.parseLong(port));
  }

  @Scheduled(fixedRate = 250)
  void report() {
    tally.print();
  }
}
