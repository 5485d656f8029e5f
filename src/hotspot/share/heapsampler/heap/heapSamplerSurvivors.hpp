// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERSURVIVORS_HPP
#define SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERSURVIVORS_HPP

#include "heapsampler/sites/heapSamplerSites.hpp"

namespace heapsampler {

// The totals of a site that only collections change. Most sites never have an object that survives,
// so these are in a table of their own, which a site's `extra` leads to.
class Survivors {
public:
  struct Totals {
    double survived_bytes;
    double peak_bytes;
    uint32_t level; // the highest among the samples counted
  };

private:
  Sites& _sites;
  Copyable<Totals> _totals;

public:
  Survivors(Sites& sites, Memory& memory) : _sites(sites), _totals(memory) {}

  // Gives the site of last resort its totals. False if there is no memory.
  bool initialize() {
    _sites.totals().change(Sites::last_resort).extra = 0;
    return _totals.append({});
  }

  // For counting a sample of this level. With no memory, they are those of the site of last resort.
  Totals& of_site(uint32_t site, uint level) {
    Copyable<Sites::Site>& sites = _sites.totals();
    if (sites[site].extra == Index::none && _totals.append({})) {
      sites.change(site).extra = _totals.length() - 1;
    }
    Totals& totals = _totals.change(sites[sites[site].extra != Index::none ? site : Sites::last_resort].extra);
    totals.level = MAX2(totals.level, level);
    return totals;
  }

  Copyable<Totals>& totals() { return _totals; }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERSURVIVORS_HPP
