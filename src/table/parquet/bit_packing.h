#pragma once

#include <cstdint>
#include <span>
#include <string>

// Parquet's two ways to store small numbers. `width` is from 1 to 32 bits, and every value fits it.
namespace frazil::table {

// The lowest bit comes first, and zeros fill the values up to a multiple of eight.
void append_packed(std::span<const std::uint32_t> values, int width, std::string& out);

// The spec's hybrid: a run where a value repeats, and packed bits elsewhere.
void append_hybrid(std::span<const std::uint32_t> values, int width, std::string& out);
void append_run(std::uint32_t value, std::size_t count, int width, std::string& out);

}  // namespace frazil::table
