// Landing pads are part of the control flow, and make loops only where the source has them.
//
// DEFINE: %{check} = %s -o %t && %tools/dump-flow %t | FileCheck %s --match-full-lines
// RUN: g++ -O0 -shared -fPIC %{check}
// RUN: g++ -O2 -shared -fPIC %{check}
// RUN: clang++-19 -O2 -c %{check}
// RUN: aarch64-linux-gnu-g++ -O2 -shared -fPIC %{check}

struct Guard {
  Guard();
  ~Guard();
};

extern "C" {
int work(int value);
bool more() noexcept;

// The only way back is through the handler.
// CHECK-DAG: retries: loops () pads {{[0-9]+}}
int retries() {
  for (;;) {
    try {
      return work(work(work(0)));
    } catch (int) {
    }
  }
}

// CHECK-DAG: loops_in_handler: loops () pads {{[0-9]+}}
void loops_in_handler() {
  try {
    work(0);
  } catch (...) {
    do
      work(1);
    while (more());
  }
}

// CHECK-DAG: cleans_up: pads {{[0-9]+}}
void cleans_up(int value) {
  Guard outer;
  try {
    Guard inner;
    if (work(value))
      throw 1;
  } catch (int thrown) {
    work(thrown);
  }
}
}
