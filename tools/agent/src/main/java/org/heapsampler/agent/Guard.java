// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * Decides who is served. Listening on loopback is not enough: any web page can make a browser send
 * requests there, and can read the answers if it points its own name at 127.0.0.1.
 */
final class Guard {
  private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d{1,3}){3}|\\[::1]");
  private static final Pattern ADDRESS =
      Pattern.compile("\\d{1,3}(\\.\\d{1,3}){3}|\\[[\\da-f:.]+]");
  private static final Pattern PORT = Pattern.compile(":\\d{1,5}$");

  private final AgentOptions options;

  Guard(AgentOptions options) {
    this.options = options;
  }

  /** Throws a {@link Refusal} unless the request may go on. */
  void check(Headers headers) {
    String host = header(headers, "Host");
    if (!isOwnName(PORT.matcher(host).replaceFirst(""))) {
      throw new Refusal(
          403,
          "The Host header does not name this agent. Use its address, or add the name to the"
              + " agent's option allowhost=.");
    }
    String origin = header(headers, "Origin");
    boolean foreignOrigin = !List.of("", "http://" + host, "https://" + host).contains(origin);
    // A browser sends no Origin for an image or a frame, but it does say where they come from.
    boolean embeddedElsewhere =
        header(headers, "Sec-Fetch-Site").endsWith("-site")
            && !header(headers, "Sec-Fetch-Dest").equals("document");
    if (foreignOrigin || embeddedElsewhere) {
      throw new Refusal(403, "Requests from a page of another origin are refused.");
    }
    if (options.token().isPresent() && !options.token().get().matches(presentedToken(headers))) {
      throw new Refusal(
          401,
          "Send the token of the agent's tokenfile, as \"Authorization: Bearer TOKEN\" or as the"
              + " password of any user.",
          Map.of("WWW-Authenticate", "Basic realm=\"heapsampler\", Bearer realm=\"heapsampler\""));
    }
  }

  /** The port is not compared, since tunnels and containers change it. */
  private boolean isOwnName(String name) {
    boolean open = !options.address().getAddress().isLoopbackAddress();
    return name.isEmpty() // HTTP/1.0, which no browser speaks.
        || LOOPBACK.matcher(name).matches()
        || (open && ADDRESS.matcher(name).matches())
        || name.equalsIgnoreCase(options.host())
        || options.allowedHosts().contains(name);
  }

  /** Basic is for browsers and {@code go tool pprof}, which cannot be told to send a header. */
  private static String presentedToken(Headers headers) {
    String[] parts =
        Objects.requireNonNullElse(headers.getFirst("Authorization"), "").strip().split(" +", 2);
    if (parts.length == 2 && parts[0].equalsIgnoreCase("Bearer")) {
      return parts[1];
    }
    if (parts.length == 2 && parts[0].equalsIgnoreCase("Basic")) {
      try {
        String userAndPassword = new String(Base64.getDecoder().decode(parts[1]), UTF_8);
        return userAndPassword.substring(userAndPassword.indexOf(':') + 1);
      } catch (IllegalArgumentException notBase64) {
        return "";
      }
    }
    return "";
  }

  /** A repeated header is joined, and so matches nothing. */
  private static String header(Headers headers, String name) {
    return String.join(",", headers.getOrDefault(name, List.of())).toLowerCase(Locale.ROOT);
  }
}
