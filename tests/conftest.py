import os

# Tests never open windows on the developer's screen. The one that needs a display starts Xvfb.
os.environ["QT_QPA_PLATFORM"] = "offscreen"
