#include "sensedrift/store/hdf5.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>
// GCC 16 takes a base class's look at its derived object for a read of uninitialised memory.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#include <highfive/highfive.hpp>
#pragma GCC diagnostic pop

#include "sensedrift/base/files.hpp"
#include "sensedrift/base/installation.hpp"
#include "sensedrift/store/damaged_file.hpp"
#include "store/chunks.hpp"

namespace sensedrift::store {
namespace fs = std::filesystem;
namespace h5 = HighFive;
namespace {

/// HighFive cannot throw where it closes a file, and logs instead. Only the thread that is in the library touches it.
bool has_logged_error = false;

/// HDF5 is not built for threads as a rule, and prints its own errors unless it is told not to.
std::unique_lock<std::mutex> enter_library() {
  static std::mutex mutex;
  std::unique_lock lock{mutex};
  static std::once_flag once;
  std::call_once(once, [] {
    H5dont_atexit();  // it would crash over a file that a full disk kept it from closing
    h5::register_logging_callback(
        [](h5::LogSeverity severity, const auto&...) { has_logged_error |= severity == h5::LogSeverity::Error; });
  });
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  return lock;
}

/// No file is ever written by two, and locks fail on NFS and Lustre.
struct NoLocking {
  static void apply(hid_t list) { H5Pset_file_locking(list, false, true); }
};

struct Checksum {
  static void apply(hid_t list) { H5Pset_fletcher32(list); }
};

h5::FileAccessProps access_properties() {
  h5::FileAccessProps properties;
  properties.add(NoLocking{});
  properties.add(h5::FileVersionBounds{H5F_LIBVER_V110, H5F_LIBVER_V110});  // has checksums on its own structures
  return properties;
}

h5::DataType type_of(NumberType type) {
  constexpr std::array makers{
      h5::create_datatype<std::int8_t>,   h5::create_datatype<std::uint8_t>, h5::create_datatype<std::int16_t>,
      h5::create_datatype<std::uint16_t>, h5::create_datatype<std::int32_t>, h5::create_datatype<std::uint32_t>,
      h5::create_datatype<std::uint64_t>, h5::create_datatype<float>,        h5::create_datatype<double>};
  return makers.at(static_cast<std::size_t>(type))();
}

std::size_t size_of(NumberType type) {
  return std::to_array<std::size_t>({1, 1, 2, 2, 4, 4, 8, 4, 8}).at(static_cast<std::size_t>(type));
}

/// Strings of variable length would be neither compressed nor checked.
h5::DataType string_type(std::size_t size) {
  return h5::FixedLengthStringType{std::max<std::size_t>(size, 1), h5::StringPadding::NullPadded,
                                   h5::CharacterSet::Utf8};
}

std::vector<std::size_t> shape_of(std::size_t rows, std::size_t width) {
  return width == 1 ? std::vector{rows} : std::vector{rows, width};
}

h5::DataSet create_array(h5::File& file, const std::string& name, const h5::DataType& type, const Chunking& chunking) {
  const auto chunk = shape_of(chunking.chunk_rows, chunking.width);
  h5::DataSetCreateProps properties;
  properties.add(h5::Chunking{std::vector<hsize_t>{chunk.begin(), chunk.end()}});
  if (chunking.is_compressed && chunking.shuffled_size > 1) properties.add(h5::Shuffle{});
  if (chunking.is_compressed) {
    properties.add(h5::Deflate{1});
  } else {
    properties.add(Checksum{});
  }
  const h5::DataSpace space{shape_of(0, chunking.width), shape_of(h5::DataSpace::UNLIMITED, chunking.width)};
  return file.createDataSet(name, space, type, properties);
}

h5::Selection rows_of(const h5::DataSet& array, std::size_t first, std::size_t count) {
  auto shape = array.getDimensions();
  std::vector<std::size_t> offset(shape.size());
  offset.at(0) = first;
  shape.at(0) = count;
  return array.select(offset, shape);
}

/// Nothing unless the array is of this type, and compressed as a `Writer` does it.
std::optional<Chunking> own_chunking(const h5::DataSet& array, NumberType type) {
  const auto shape = array.getDimensions();
  Chunking chunking{1, shape.size() > 1 ? shape[1] : 1, size_of(type), false};
  const auto properties = array.getCreatePropertyList();
  std::vector<H5Z_filter_t> filters(static_cast<std::size_t>(std::max(H5Pget_nfilters(properties.getId()), 0)));
  for (unsigned filter = 0; filter < filters.size(); ++filter) {
    filters[filter] = H5Pget_filter2(properties.getId(), filter, nullptr, nullptr, nullptr, 0, nullptr, nullptr);
  }
  const auto own =
      size_of(type) > 1 ? std::vector{H5Z_FILTER_SHUFFLE, H5Z_FILTER_DEFLATE} : std::vector{H5Z_FILTER_DEFLATE};
  std::array<hsize_t, 2> chunk{0, 1};
  if (filters != own || array.getDataType() != type_of(type) || H5Pget_chunk(properties.getId(), 2, chunk.data()) < 0 ||
      chunk[1] != chunking.width) {
    return std::nullopt;
  }
  chunking.chunk_rows = chunk[0];
  return chunking;
}

std::string stored_chunk(const h5::DataSet& array, std::size_t first_row) {
  const std::array<hsize_t, 2> start{first_row, 0};
  hsize_t stored = 0;
  const bool is_there = H5Dget_chunk_storage_size(array.getId(), start.data(), &stored) >= 0;
  std::string chunk(stored, '\0');
  std::uint32_t skipped_filters = 0;
#if H5_VERSION_GE(2, 0, 0)
  auto size = chunk.size();
  const auto status = H5Dread_chunk2(array.getId(), H5P_DEFAULT, start.data(), &skipped_filters, chunk.data(), &size);
#else
  const auto status = H5Dread_chunk(array.getId(), H5P_DEFAULT, start.data(), &skipped_filters, chunk.data());
#endif
  if (!is_there || status < 0) throw h5::DataSetException{"A part of " + array.getPath() + " is missing."};
  return chunk;
}

/// The library compares the checksums as it reads.
void read_through(const h5::Group& group) {
  constexpr std::size_t most_bytes = std::size_t{16} << 20;
  std::ignore = group.listAttributeNames();
  for (const auto& name : group.listObjectNames()) {
    if (group.getObjectType(name) == h5::ObjectType::Group) {
      read_through(group.getGroup(name));
      continue;
    }
    const auto array = group.getDataSet(name);
    if (array.getElementCount() == 0) continue;
    const auto rows = array.getDimensions().at(0);
    const auto row_bytes = array.getElementCount() / rows * array.getDataType().getSize();
    const auto at_once = std::min(most_bytes / row_bytes + 1, rows);
    std::string part(at_once * row_bytes, '\0');
    for (std::size_t first = 0; first < rows; first += at_once) {
      rows_of(array, first, std::min(at_once, rows - first)).read_raw(part.data(), array.getDataType());
    }
  }
}

}  // namespace

struct Writer::File {
  fs::path path;
  AtomicFile atomic{path};
  std::optional<h5::File> handle;

  struct Array {
    Chunking chunking;
    std::size_t whole_rows = 0;  ///< In chunks that are full.
    std::string rest;            ///< The last chunk is written again when more is appended.
  };
  std::map<std::string, Array> arrays;

  void with_library(const auto& work) {
    const auto lock = enter_library();
    try {
      if (!handle) handle.emplace(atomic.temporary().string(), h5::File::Truncate, access_properties());
      work(*handle);
    } catch (const h5::Exception& error) {
      throw std::runtime_error{fmt::format("cannot write {}; is the disk full? {}", path.string(), error.what())};
    }
  }

  void append(const std::string& name, const auto& make_type, const void* data, std::size_t rows,
              const Chunking& first_chunking) {
    const bool is_new = !arrays.contains(name);
    auto& own = arrays.try_emplace(name, first_chunking).first->second;
    const auto& chunking = own.chunking;
    std::string_view bytes{static_cast<const char*>(data), rows * chunking.row_bytes};
    if (!own.rest.empty()) bytes = own.rest.append(bytes);
    const auto chunks = chunking.is_compressed ? compress_chunks(bytes, chunking) : std::vector<std::string>{};
    with_library([&](h5::File& file) {
      const auto type = make_type();
      auto array = is_new ? create_array(file, name, type, chunking) : file.getDataSet(name);
      const auto first = array.getDimensions().at(0);
      array.resize(shape_of(first + rows, chunking.width));
      bool is_written = true;
      for (std::size_t chunk = 0; chunk < chunks.size(); ++chunk) {
        const std::array<hsize_t, 2> start{own.whole_rows + chunk * chunking.chunk_rows, 0};
        is_written &= H5Dwrite_chunk(array.getId(), H5P_DEFAULT, 0, start.data(), chunks[chunk].size(),
                                     chunks[chunk].data()) >= 0;
      }
      if (rows > 0 && chunks.empty()) {
        rows_of(array, first, rows).write_raw(bytes.data(), type);  // NOLINT(bugprone-suspicious-stringview-data-usage)
        is_written = H5Dflush(array.getId()) >= 0;  // closing would write too, but could not report a failure
      }
      if (!is_written) throw h5::DataSetException{"The array " + name + " was not written."};
    });
    if (!chunking.is_compressed) return;
    const auto whole = bytes.size() - bytes.size() % (chunking.chunk_rows * chunking.row_bytes);
    own.whole_rows += whole / chunking.row_bytes;
    own.rest = std::string{bytes.substr(whole)};
  }
};

Writer::Writer(const fs::path& file, const std::string& kind) : file_{std::make_unique<File>(file)} {
  attribute("format", format_version);
  attribute("kind", kind);
  attribute("written_by", fmt::format("sensedrift {}", version()));
}

Writer::~Writer() {
  const auto lock = enter_library();
  file_->handle.reset();
}

void Writer::attribute(const std::string& name, std::uint64_t value) {
  file_->with_library([&](h5::File& file) { file.createAttribute(name, value); });
}

void Writer::attribute(const std::string& name, std::int32_t value) {
  file_->with_library([&](h5::File& file) { file.createAttribute(name, value); });
}

void Writer::attribute(const std::string& name, float value) {
  file_->with_library([&](h5::File& file) { file.createAttribute(name, value); });
}

void Writer::attribute(const std::string& name, const std::string& value) {
  file_->with_library([&](h5::File& file) {
    const auto type = string_type(value.size());
    file.createAttribute(name, h5::DataSpace::Scalar(), type).write_raw(value.c_str(), type);
  });
}

void Writer::numbers(const std::string& name, NumberType type, const void* data, std::size_t rows, std::size_t width) {
  file_->append(name, [&] { return type_of(type); }, data, rows, {rows, width, size_of(type), false});
}

void Writer::array(const std::string& name, const std::vector<std::string>& values) {
  std::size_t size = 1;
  for (const auto& value : values) size = std::max(size, value.size());
  std::string padded(values.size() * size, '\0');
  for (std::size_t row = 0; row < values.size(); ++row) values[row].copy(&padded[row * size], size);
  file_->append(name, [&] { return string_type(size); }, padded.data(), values.size(), {values.size(), 1, size, true});
}

void Writer::commit() {
  file_->with_library([&](h5::File& file) {
    file.flush();
    has_logged_error = false;
    file_->handle.reset();
    if (has_logged_error) throw h5::FileException{"It could not be closed."};
  });
  file_->atomic.commit();
}

struct Reader::File {
  fs::path path;
  std::optional<h5::File> handle;

  ~File() {
    const auto lock = enter_library();
    handle.reset();
  }

  void with_library(const auto& work) {
    const auto lock = enter_library();
    try {
      if (!handle) handle.emplace(path.string(), h5::File::ReadOnly, access_properties());
      work(*handle);
    } catch (const h5::Exception& error) {
      if (fs::exists(path)) open_input(path);  // a file that we may not read is not damaged
      throw DamagedFile{path, error.what()};
    }
  }

  void attribute(const std::string& name, auto& value) {
    with_library([&](const h5::File& file) { file.getAttribute(name).read(value); });
  }
};

Reader::Reader(const fs::path& file, const std::string& kind) : file_{std::make_unique<File>()} {
  file_->path = file;
  std::uint64_t format = 0;
  attribute("format", format);
  if (format > format_version) {
    throw InputError{
        fmt::format("{} is of format {}, and this sensedrift reads up to {}.", file.string(), format, format_version),
        "Use a newer release."};
  }
  std::string found;
  attribute("kind", found);
  if (!kind.empty() && found != kind) throw DamagedFile{file, fmt::format("it holds {}, not {}.", found, kind)};
}

Reader::~Reader() = default;

void Reader::check_all() {
  file_->with_library([](const h5::File& file) { read_through(file.getGroup("/")); });
}

void Reader::attribute(const std::string& name, std::uint64_t& value) { file_->attribute(name, value); }
void Reader::attribute(const std::string& name, std::int32_t& value) { file_->attribute(name, value); }
void Reader::attribute(const std::string& name, float& value) { file_->attribute(name, value); }

void Reader::attribute(const std::string& name, std::string& value) {
  file_->attribute(name, value);
  value.erase(std::min(value.find('\0'), value.size()));
}

bool Reader::has(const std::string& name) {
  bool exists = false;
  file_->with_library([&](const h5::File& file) { exists = file.exist(name); });
  return exists;
}

std::size_t Reader::count(const std::string& name) {
  std::size_t elements = 0;
  file_->with_library([&](const h5::File& file) {
    auto shape = file.getDataSet(name).getDimensions();
    if (selection_) shape.at(0) = selection_->second;
    elements = h5::compute_total_size(shape);
  });
  return elements;
}

void Reader::numbers(const std::string& name, NumberType type, void* data) {
  std::size_t first = 0;
  std::size_t rows = 0;
  std::optional<Chunking> chunking;
  std::vector<std::string> chunks;
  file_->with_library([&](const h5::File& file) {
    const auto array = file.getDataSet(name);
    std::tie(first, rows) = selection_.value_or(std::pair{0, array.getDimensions().at(0)});
    if (rows == 0) return;
    chunking = own_chunking(array, type);
    if (!chunking) return rows_of(array, first, rows).read_raw(static_cast<char*>(data), type_of(type));
    for (auto row = first - first % chunking->chunk_rows; row < first + rows; row += chunking->chunk_rows) {
      chunks.push_back(stored_chunk(array, row));
    }
  });
  if (!chunking) return;
  std::span out{static_cast<char*>(data), rows * chunking->row_bytes};
  auto skipped = first % chunking->chunk_rows * chunking->row_bytes;
  for (const auto& chunk : chunks) {
    const auto size = std::min(chunking->chunk_rows * chunking->row_bytes - skipped, out.size());
    if (!expand_chunk(chunk, *chunking, std::exchange(skipped, 0), out.first(size))) {
      throw DamagedFile{file_->path, "a part of " + name + " does not match its checksum."};
    }
    out = out.subspan(size);
  }
}

void Reader::array(const std::string& name, std::vector<std::string>& values) {
  file_->with_library([&](const h5::File& file) {
    const auto array = file.getDataSet(name);
    const auto size = array.getDataType().getSize();
    std::string padded(array.getElementCount() * size, '\0');
    if (!padded.empty()) array.read_raw(padded.data(), string_type(size));
    values.clear();
    for (std::size_t at = 0; at < padded.size(); at += size) {
      const auto value = std::string_view{padded}.substr(at, size);
      values.emplace_back(value.substr(0, value.find('\0')));
    }
  });
}

}  // namespace sensedrift::store
