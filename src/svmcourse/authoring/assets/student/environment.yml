name: svm-student
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - numpy>=2.0
  - scipy>=1.13
  - matplotlib-base>=3.9
  - scikit-learn>=1.5
  - ipywidgets>=8.1
  - jupyterlab>=4.2
