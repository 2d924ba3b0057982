"""The stated limits. Input past one is refused before any work starts."""

MIN_ARMS = 2
MAX_ARMS = 200
MAX_CHANGES = 1000  # of one arm's mean
MAX_POLICIES = 16
MAX_CONSTANTS = 12  # of a typed index
MAX_HORIZON = 10**7
MAX_RUNS = 10**6
MAX_SWEEP_POINTS = 1000
MAX_WORKERS = 1024
MAX_SEED = 2**63 - 1  # the largest integer that TOML promises to hold
MAX_MAGNITUDE = 10**9  # of a reward or a scale; keeps every sum and square finite
MAX_TEXT = 200  # characters of a name, a title or f(t)
MAX_PROSE = 2000  # characters of a caption, a question, an answer or notes
MAX_PAGES = 500
MAX_BEATS = 200
MAX_CONTROLS = 6  # of the what-if strip
MAX_FILE_BYTES = 5 * 2**20
MAX_RECORDED_INDICES = 2**22  # rounds × arms, of a Python class in one run
MAX_PICTURE_BYTES = 100 * 2**20
MAX_FRAMES = 100_000  # of a video, a series of files, a PDF or a CSV
MAX_GIF_FRAMES = 500
MAX_GIF_PIXELS = 400 * 10**6  # over all its frames
MAX_FILM_FRAME = (3840, 2160)  # no frame of a GIF or an MP4 has more pixels
MAX_TEX_ROWS = 3000
MIN_FIGURE_SIDE = 100
MAX_FIGURE_SIDE = 10_000
