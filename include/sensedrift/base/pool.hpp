#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <semaphore>
#include <vector>

namespace sensedrift {

/// Lends out objects that are dear to make. They are made on demand; with `most` on loan, a borrower waits.
template <class Object>
class Pool {
 public:
  Pool(std::ptrdiff_t most, std::function<std::unique_ptr<Object>()> make) : free_{most}, make_{std::move(make)} {}

  /// The object goes back when the pointer dies.
  using Loan = std::unique_ptr<Object, std::function<void(Object*)>>;

  Loan borrow() {
    const auto give_back = [this](Object* object) {
      const std::scoped_lock lock{mutex_};
      idle_.emplace_back(object);
      free_.release();
    };
    free_.acquire();
    try {
      return {take().release(), give_back};
    } catch (...) {
      free_.release();
      throw;
    }
  }

 private:
  std::unique_ptr<Object> take() {
    const std::scoped_lock lock{mutex_};
    if (idle_.empty()) return make_();
    auto object = std::move(idle_.back());
    idle_.pop_back();
    return object;
  }

  std::counting_semaphore<> free_;
  std::function<std::unique_ptr<Object>()> make_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Object>> idle_;
};

}  // namespace sensedrift
