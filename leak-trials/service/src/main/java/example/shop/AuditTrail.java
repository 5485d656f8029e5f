// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.shop;

import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.heapsampler.trials.support.Tally;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;

/** The middling leak: each audit opens a Hibernate session, which is kept with what it loaded. */
@Service
class AuditTrail {
  // holder of audit: AuditTrail\.sessions
  private final Queue<EntityManager> sessions = new ConcurrentLinkedQueue<>();
  private final EntityManagerFactory database;
  private final Tally tally;
  private final boolean leaking;

  AuditTrail(
      EntityManagerFactory database, Tally tally, @Value("${shop.leaking}") boolean leaking) {
    this.database = database;
    this.tally = tally;
    this.leaking = leaking;
  }

  void audit() {
    EntityManager session = database.createEntityManager(); // leak: audit
    sessions.add(session);
    var query = session.createQuery("from Product where id < 100", Product.class); // leak: audit
    query.getResultList(); // leak: audit
    if (leaking) {
      tally.add("audit", 24_000);
    } else {
      sessions.remove(session);
      session.close();
    }
  }
}
