// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.libraries;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import org.heapsampler.trials.support.Traffic;

/** A mapper caches every unknown type id that it reads: FasterXML/jackson-databind#6203. */
final class JacksonTypeIds {
  // leaks with: jackson-databind-2.22.2
  // fixed in: jackson-databind-2.22.3
  // jars: jackson-core-2.22.3 jackson-annotations-2.22
  // holder: JacksonTypeIds\.mapper|TypeDeserializerBase\._deserializers
  static final ObjectMapper mapper = new ObjectMapper();

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type", defaultImpl = OtherEvent.class)
  interface Event {}

  static final class OtherEvent implements Event {}

  public static void main(String[] args) throws IOException {
    String topic = "orders.fulfilment.".repeat(10);
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 150; i++) {
        String json = "{\"type\":\"" + topic + traffic.tick() + "." + i + "\"}";
        mapper.readValue(json, Event.class); // leak
        traffic.leaked(270);
      }
    }
  }
}
