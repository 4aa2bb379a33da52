"""An oven's controller, written apart from its statechart oven.mmd."""


class Oven:
    def __init__(self):
        self.minutes, self.running, self.ajar = 0, False, False

    @property
    def state(self):
        return "Open" if self.ajar else "Heating" if self.running else "Idle"

    def add(self):
        self.minutes += 1

    def start(self):
        self.running = True

    def tick(self):
        self.minutes -= 1
        self.running = self.minutes > 0

    def open(self):
        self.ajar = True

    def close(self):
        self.ajar = False
