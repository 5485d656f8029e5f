# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Tests of what users take away from a build, for run.sh: the example agent and the tarball.
# shellcheck shell=bash

# Keeps 64 MiB from line 5 and drops 512 MiB from line 6.
set_up() {
  write App.java 'public class App {' \
    '  static byte[][] kept = new byte[65536][];' \
    '  static volatile Object dropped;' \
    '  public static void main(String[] arguments) {' \
    '    for (int i = 0; i < kept.length; i++) kept[i] = new byte[1008];' \
    '    for (int i = 0; i < 8 * kept.length; i++) dropped = new byte[1008];' \
    '    System.gc();' \
    '  }' \
    '}'
  "$BUILD/jdk/bin/javac" App.java
  chmod a+r App.class
}

# first_site TITLE SITE LEAST MOST: the agent's table TITLE starts with SITE, at so many MiB.
first_site() {
  grep -A 1 "^$1" output |
    awk -v site="$2" -v least="$3" -v most="$4" 'END { exit !($4 == site && $1 > least && $1 < most) }'
}

test_example_agent_finds_live_memory_and_garbage() {
  "$SCRIPTS/example-agent.sh" libheap_sites.so
  "$BUILD/jdk/bin/java" -Xmx256m "-agentpath:$PWD/libheap_sites.so" App | tee output
  # 1,016 and 8,128 samples are expected; each bound is more than five standard deviations away.
  first_site 'Live memory' App.main:5 53 75
  first_site Garbage App.main:6 481 543
}

test_example_agent_says_that_a_stock_jvm_has_no_sampler() {
  "$SCRIPTS/example-agent.sh" libheap_sites.so
  refuses 'has no heap sampler' "$("$SCRIPTS/boot-jdk.sh")/bin/java" \
    "-agentpath:$PWD/libheap_sites.so" App
}

test_tarball_works_under_any_name_for_any_user() {
  local commands as_user=()
  ((EUID != 0)) || as_user=(setpriv --reuid=65534 --regid=65534 --clear-groups)
  commands=$(manual_block shipping 'make dist')
  "$SCRIPTS/dist.sh"
  mkdir unpacked
  HOME=$PWD/unpacked env --chdir="$ROOT" bash -ec "${commands#make dist}"
  mv --no-target-directory unpacked/* 'our jdk'

  'our jdk/bin/java' --version | grep -F "heapsampler-$VERSION"
  "${as_user[@]}" 'our jdk/bin/heapsampler' run -o app.pb.gz -- java App
  'our jdk/bin/heapsampler' top app.pb.gz | grep -F App.main
  tls_trusts_the_system_store 'our jdk'
}

# tls_trusts_the_system_store JDK: a server is trusted if its authority is there, and else refused.
tls_trusts_the_system_store() {
  local authority line
  for authority in signer stranger; do
    certificate "$authority"
    mkdir -p "$authority/certs/java"
    "$1/bin/keytool" -importcert -noprompt -file "$authority.pem" -storetype JKS \
      -keystore "$authority/certs/java/cacerts" -storepass changeit
  done
  certificate server -CA signer.pem -CAkey signer.key -addext subjectAltName=IP:127.0.0.1 \
    -addext basicConstraints=CA:FALSE

  exec 3< <(exec openssl s_server -www -accept 127.0.0.1:0 -cert server.pem -key server.key)
  # shellcheck disable=SC2064 # $! is the server only now.
  trap "kill $!" EXIT
  until [[ ${line:-} == ACCEPT* ]]; do read -r -u 3 line; done

  write Get.java 'void main(String[] url) throws Exception {' \
    '  java.net.URI.create(url[0]).toURL().openStream().close();' '}'
  java_with_etc_ssl signer "$1" Get.java "https://${line#ACCEPT }/"
  refuses 'PKIX path building failed' java_with_etc_ssl stranger "$1" Get.java "https://${line#ACCEPT }/"
}

# certificate NAME OPENSSL-ARGUMENT...: writes NAME.pem and NAME.key; by default, an authority's.
certificate() {
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj "/CN=$1" \
    -keyout "$1.key" -out "$1.pem" "${@:2}"
}

# java_with_etc_ssl FOLDER JDK ARGUMENT...: only this JVM sees FOLDER as the system's /etc/ssl.
java_with_etc_ssl() {
  local unshare=(unshare --map-root-user --mount) link=$2/lib/security/jssecacerts
  if "${unshare[@]}" mount --bind "$1" /etc/ssl; then
    # shellcheck disable=SC2016 # The inner shell expands its arguments.
    "${unshare[@]}" sh -c 'mount --bind "$0" /etc/ssl && exec "$@"' "$1" "$2/bin/java" "${@:3}"
  else
    # Where namespaces are forbidden, the link's target moves into FOLDER instead.
    ln -sfn "$PWD/$1/$(readlink "$BUILD/jdk/lib/security/jssecacerts" | sed 's|^/etc/ssl/||')" "$link"
    "$2/bin/java" "${@:3}"
  fi
}

test_each_system_library_is_documented() {
  local library needed
  needed=$(find "$BUILD"/jdk/{bin/java,lib} \( -name java -o -name '*.so' \) -exec objdump -p {} + |
    awk '$1 == "NEEDED" { print $2 }' | sort -u)
  grep -x libc.so.6 <<<"$needed"
  for library in $needed; do
    case $library in
      ld-linux* | lib[cm].so.* | libdl.so.* | libpthread.so.* | librt.so.* | libjvm.so) ;;
      *) [[ -f $BUILD/jdk/lib/$library ]] || grep -F "\`$library\`" "$ROOT/docs/shipping.md" ;;
    esac
  done
}
