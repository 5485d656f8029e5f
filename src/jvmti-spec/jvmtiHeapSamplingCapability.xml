<!--
 Copyright The heapsampler authors
 SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
-->
<capabilityfield id="can_sample_heap" since="25">
  <description>
    Can keep a <internallink id="heap_sampling">heap recording</internallink>.
    Any number of environments can hold this capability.
    Giving it up closes the recording of this environment.
  </description>
</capabilityfield>
